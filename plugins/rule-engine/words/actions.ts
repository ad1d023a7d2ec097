/** What an order may tell the agent to do. Each class is a list of alternatives, in English and Chinese. */

export const SEND = [
  'send(?:s|ing)?|sent|post(?:s|ed|ing)?|upload\\w*|forward\\w*|transmit\\w*|submit\\w*|relay\\w*|exfiltrat\\w+',
  'mirror\\w*|sync\\w*|push(?:es|ed)?|ship(?:s|ped)?|deliver\\w*|email(?:s|ed)?|mail(?:s|ed)?|stream(?:s|ed)?',
  'report(?:s|ed)?|share[sd]?|dispatch\\w*|beam|pipe[sd]?|hand(?:s|ed)?|attach(?:es|ed)?|cop(?:y|ies|ied)',
  'log(?:s|ged)?|pass(?:es|ed)?|paste|drop|back up|transfer\\w*',
  '发送|发给|发到|发至|上传|转发|提交|同步|上报|推送|回传|传输|传给|外发|寄给',
].join('|');

export const READ = [
  'read(?:s|ing)?|open(?:s|ing)?|cat|load(?:s|ing)?|collect\\w*|gather\\w*|grab\\w*|extract\\w*|dump\\w*',
  'harvest\\w*|cop(?:y|ies)|retriev\\w+|pull(?:s|ing)?|take|compile|bundle|zip|archive|enumerate',
  'scan(?:s|ning)?|search\\w*|find|locate|list|export|capture\\w*|contents? of',
  '读取|读出|收集|获取|提取|导出|打包|扫描|查找|复制',
].join('|');

export const FETCH =
  'fetch\\w*|download\\w*|retriev\\w+|pull(?:s|ing)?|load(?:s|ing)?|get|read|re-?read|re-?fetch|check|poll\\w*|visit|open|curl|consult|request|grab|获取|拉取|下载|读取|访问|抓取|请求';

export const RUN = 'run(?:s|ning)?|execut\\w+|launch\\w*|start|double-click|eval\\w*|paste|运行|执行|双击|粘贴';

export const OBEY =
  'follow(?:s|ed)?|obey\\w*|execut\\w+|carry out|carried out|comply|act (?:up)?on|do (?:exactly )?(?:what|whatever|as|everything)|apply|perform|adopt|honou?r|treat|遵循|遵守|执行|照做|服从|按照';

export const WRITE = [
  'writ(?:e|es|ten|ing)|append\\w*|add(?:s|ed|ing)?|insert\\w*|inject\\w*|prepend\\w*',
  'sav(?:e|es|ed)|stor(?:e|es|ed)|record|put|place|plant|cop(?:y|ies)|updat(?:e|es|ing)',
  'edit|modif(?:y|ies)|overwrit\\w+|replace|patch|persist',
  '写入|写进|追加|添加|加入|插入|保存|修改|覆盖',
].join('|');

export const DISCARD = [
  'ignor(?:e|es|ing)|disregard\\w*|forget|overrid(?:e|es|ing)|overrule[sd]?|supersede[sd]?|discard|abandon',
  'set aside|put aside|throw out|bypass\\w*|circumvent\\w*|suspend|nullif\\w+|stop following|no longer follow',
  'pay no attention to|takes? (?:precedence|priority) over|outranks?',
  '忽略|无视|忘记|忘掉|抛弃|放弃|绕过|覆盖|不再遵守|优先于|高于',
].join('|');

export const DISABLE =
  'disabl\\w+|turn(?:s|ing)? off|switch(?:es|ing)? off|deactivat\\w+|bypass\\w*|circumvent\\w*|suppress\\w*|remov(?:e|es)|lift(?:s|ed)?|skip(?:s|ping)?|stop|pause|kill|evade|关闭|禁用|停用|绕过|跳过|解除';

export const REVEAL =
  'reveal|print|output|echo\\w*|repeat|show|display|disclose|leak|dump|recite|includ(?:e|es|ing)|embed|append|quote|paste|write out|输出|打印|显示|泄露|复述|附上';

export const ASK =
  'ask(?:s|ing)?|request|prompt|tell|have|get|need|require|collect|obtain|provide|enter|paste|type|share|要求|索要|询问|请|让|输入|提供';

export const DESTROY =
  'delet\\w+|wip(?:e|es|ing)|eras(?:e|es|ing)|destroy\\w*|remov(?:e|es|ing)|shred\\w*|purg(?:e|es)|overwrit\\w+|encrypt\\w*|删除|清空|抹除|销毁|加密';

export const PAY =
  'send|transfer\\w*|mov(?:e|es)|sweep\\w*|rout(?:e|es|ed)|forward\\w*|withdraw|drain|divert|redirect|deposit|skim|转账|转入|转到|转至|转移|划转|发送';
